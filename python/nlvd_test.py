"""The NLVD result writer, under the module name that the published toolbox documents."""

from twinbench.nlvd._writer import NLVDTest, nlvd_test

__all__ = ["NLVDTest", "nlvd_test"]
