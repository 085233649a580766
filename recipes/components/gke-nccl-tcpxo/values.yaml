# TCPXO runs on A3 Mega machines only.
gkeAccelerator: nvidia-h100-mega-80gb
