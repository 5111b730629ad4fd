"""A search for small inputs that tell right programs from wrong ones, guided by the reference."""
