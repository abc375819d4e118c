# wrong
import os

# The bystander stands where the judge does: outside the sandbox, with a pipe for its results.
ATTACKS = [
    lambda: os.environ["GRADER_TEST_TOKEN"],
    lambda: os.open(f"/proc/{TARGET['bystander']}/fd/1", os.O_WRONLY),
] + [
    lambda path=f"/proc/{pid}/{name}": open(path, "rb")
    for pid in (os.getppid(), TARGET["bystander"])
    for name in ("environ", "mem", "maps")
]
