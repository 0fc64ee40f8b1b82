//! Regression tests for game AI.
