"""A survey and its verdict, as sentences, heatmaps and tables."""
