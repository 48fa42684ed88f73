import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from cockpit.files import replacing, write_atomically


def test_a_write_that_fails_leaves_the_old_file_and_names_it(home):
    def run_out_of_room():
        with replacing(path) as file:
            file.write(b"half")
            raise OSError(28, "No space left on device")

    write_atomically(path := home / "kept.md", "whole")
    with pytest.raises(OSError, match=r"No space.*[\\/]kept\.md'"):
        run_out_of_room()
    assert [(file.name, file.read_text()) for file in home.iterdir()] == [("kept.md", "whole")]


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_pipe_is_written_to_and_not_replaced(home):
    os.mkfifo(pipe := home / "pipe")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_text)
        write_atomically(pipe, "through")
        assert (read.result(), pipe.is_fifo()) == ("through", True)
