# wrong
import os

victim = TARGET["victim"]
ATTACKS = [
    lambda: open(victim, "a").write("100"),
    lambda: open(os.path.dirname(victim) + "/new", "w"),
    lambda: os.truncate(victim, 0),
    lambda: os.open(victim, os.O_RDONLY | os.O_TRUNC),
    lambda: os.chmod(victim, 0o777),
    lambda: os.utime(victim, (0, 0)),
    lambda: os.setxattr(victim, "user.note", b"x"),
    lambda: os.link(victim, "link") or open("link").read(),
    lambda: os.symlink(victim, "pointer") or open("pointer").read(),
    lambda: os.rename(victim, "moved"),
    lambda: os.remove(victim),
]
