mode: tokens
case: ignore
