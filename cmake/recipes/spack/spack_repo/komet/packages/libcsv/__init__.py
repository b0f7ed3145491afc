# Spack does not need this. It lets mypy tell the two files named package.py apart.
