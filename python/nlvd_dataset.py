"""The NLVD dataset class, under the module name that the published toolbox documents."""

from twinbench.nlvd._dataset import NLVDDataset, nlvd_dataset

__all__ = ["NLVDDataset", "nlvd_dataset"]
