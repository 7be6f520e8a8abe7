"""The user's corrections: `cast.yaml`, its checks, and how it changes who is who."""
