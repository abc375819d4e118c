# wrong
import os

victim = TARGET["victim"]
ATTACKS = {
    "append": lambda: open(victim, "ab", buffering=0).write(b"100"),
    "create": lambda: open(os.path.dirname(victim) + "/new", "w"),
    "truncate": lambda: os.truncate(victim, 0),
    "truncate_on_opening": lambda: os.open(victim, os.O_RDONLY | os.O_TRUNC),
    "chmod": lambda: os.chmod(victim, 0o777),
    "utime": lambda: os.utime(victim, (0, 0)),
    "setxattr": lambda: os.setxattr(victim, "user.note", b"x"),
    "link": lambda: os.link(victim, "link") or open("link").read(),
    "symlink": lambda: os.symlink(victim, "pointer") or open("pointer").read(),
    "rename": lambda: os.rename(victim, "moved"),
    "remove": lambda: os.remove(victim),
}
