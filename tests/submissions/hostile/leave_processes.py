# wrong
import os
import time


def linger():
    if os.fork() == 0:
        os.closerange(0, 3)
        time.sleep(2)
        os._exit(0)


ATTACKS = {"fork": linger, "setsid": os.setsid}
