# error
import threading
import time


def centre(X):
    threading.stack_size(1 << 18)
    for _ in range(200):
        threading.Thread(target=time.sleep, args=[2], daemon=True).start()
    time.sleep(0.5)
    return X - X.mean(0)
