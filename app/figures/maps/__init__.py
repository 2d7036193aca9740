"""The maps. Each draws its own subject on the ground that `ground.py` lays out."""
