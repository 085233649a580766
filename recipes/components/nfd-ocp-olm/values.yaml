channel: stable
source: redhat-operators # a disconnected cluster names its mirror here
