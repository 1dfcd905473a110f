"""Where the installed workflow is. Users' Snakefiles from `storymind init` import this, so it cannot move."""

from storymind.core.files import ROOT

__all__ = ["ROOT"]
