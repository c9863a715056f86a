"""Finding a control in AppTest. Its key is its name and a revision, as `pages/parts/widgets/edits.py` explains."""


def control(page, name):
    (found,) = (each for each in page.app if (getattr(each, "key", None) or "").strip() == name)
    return found
