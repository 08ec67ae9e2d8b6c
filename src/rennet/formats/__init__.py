"""What corpus readers and documents share: opening a file, XML, PO, tags and language codes."""
