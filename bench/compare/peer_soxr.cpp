// libsoxr as a peer.
