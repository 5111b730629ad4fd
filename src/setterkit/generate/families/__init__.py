"""The shapes that drawn values take."""
