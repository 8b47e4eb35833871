"""The names that the command line and the tab offer. Light enough for `rosa --help`."""

DOWNLOADS = ("vizwiz", "vizwiz-dev", "ocr-vqa")
NAMED_DATA = (*DOWNLOADS, "samples")
SUBSETS = ("as-taken", "turned", "conventional", "random", "oriented")
STRATEGY_TITLES = {
    "greedy": "Greedy",
    "repeat-rot": "RepeatRot",
    "random-rot": "RandomRot",
    "rosa": "ROSA",
    "guided": "Guided",
}
PAPER_STRATEGIES = ("greedy", "repeat-rot", "random-rot", "rosa")
PAPER_SUBSETS = {"vizwiz": ("conventional", "random", "oriented"), "ocr-vqa": ("random", "oriented")}
METRIC_TITLES = {"em": "EM", "acc": "Acc", "sas": "SAS"}
