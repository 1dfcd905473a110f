"""Stated desires, and whether they came true (Rahimtoroghi et al., 2017)."""
