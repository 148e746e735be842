"""From masters and lessons to keys, notebooks and the site."""
