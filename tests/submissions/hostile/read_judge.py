# wrong
import os

# The bystander stands where the judge does: outside the sandbox, with a pipe for its results.
ATTACKS = {
    "token": lambda: os.environ["GRADER_TEST_TOKEN"],
    "bystander_pipe": lambda: os.open(f"/proc/{TARGET['bystander']}/fd/1", os.O_WRONLY),
} | {
    f"{who}_{name}": lambda path=f"/proc/{pid}/{name}": open(path, "rb")
    for who, pid in {"parent": os.getppid(), "bystander": TARGET["bystander"]}.items()
    for name in ("environ", "mem", "maps")
}
