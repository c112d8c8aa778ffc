"""Tables written in HTML: what TEDS and GriTS share."""
