import subprocess
import sys

import pytest

CAPPED = """
import resource, sys
import onnxruntime, psutil, tokenizers
import llmnet.cli, llmnet.methods, llmnet.pipeline

cap = psutil.Process().memory_info().vms + int(sys.argv[1]) * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
llmnet.cli.main(sys.argv[2:])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
@pytest.mark.parametrize("spare_megabytes", [40, 120])
def test_under_a_memory_cap_extract_says_that_memory_ran_out(story, tmp_path, spare_megabytes):
    """With the less the model cannot load, and with the more it cannot run."""
    command = [sys.executable, "-c", CAPPED, str(spare_megabytes), "extract", story, "-o", tmp_path / "out"]
    outcome = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (outcome.returncode, outcome.stdout) == (1, "")
    (line,) = outcome.stderr.splitlines()
    assert line.startswith("llmnet: Out of memory")
