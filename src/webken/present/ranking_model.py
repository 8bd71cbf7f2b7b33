"""Why ranking by meaning is not at hand."""

from webken.passages.hits import ModelTrouble, Ranking

NO_RUNTIME = "onnxruntime is not installed, and has no build for some platforms"
CAUSES = {
    ModelTrouble.SWITCHED_OFF: "the setting `rank_by_meaning` is off",
    ModelTrouble.UNSUPPORTED: NO_RUNTIME,
    ModelTrouble.ABSENT: "the ranking model is not downloaded; the user can run `webken model`",
    ModelTrouble.DOWNLOADING: "the ranking model (23 MB) is being downloaded, once, and later queries will use it",
    ModelTrouble.DOWNLOAD_FAILED: "the ranking model could not be downloaded; the user can run `webken model`",
    ModelTrouble.DAMAGED: "the ranking model's files are damaged; the user can run `webken model`",
    ModelTrouble.FAILED: "the ranking model did not run; the user can run `webken doctor`",
}


def trouble_note(ranking: Ranking) -> str:
    return f"Ranked by words alone: {CAUSES[ranking.model_trouble]}." if ranking.model_trouble else ""
