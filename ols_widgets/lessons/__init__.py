"""The mathematics that only a widget or an exhibit needs."""
