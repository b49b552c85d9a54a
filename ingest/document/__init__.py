"""The stages that each changed document goes through: plan, read, settle and derive."""
