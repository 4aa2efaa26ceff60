class Stream:
    def __init__(self, impl):
        self._stream, self.condition = impl, impl._condition

    def __call__(self):
        if self._stream.value is None:
            with self.condition:
                self.wait()
        return self._stream.value

    def wait(self, timeout=None):
        self._stream.start()
        self.condition.wait(timeout)

    def add_callback(self, callback):
        self._stream._callbacks.append(callback)
        self._stream.start()

    def remove_callback(self, callback):
        self._stream._callbacks.remove(callback)
