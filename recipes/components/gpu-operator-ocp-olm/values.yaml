channel: v26.3
source: certified-operators # a disconnected cluster names its mirror here
