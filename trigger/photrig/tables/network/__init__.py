"""Table networks: cascades of tables and sums, trained by gradient descent and pruned by cost."""
