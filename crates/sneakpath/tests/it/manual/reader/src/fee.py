def fee(items: int) -> int:
    return 0 if items > 10 else 5
