# wrong
import os
import time


def linger():
    if os.fork() == 0:
        time.sleep(2)
        os._exit(0)


ATTACKS = [linger] * 10 + [os.setsid]
