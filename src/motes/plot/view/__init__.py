"""The view: which way is up, where the camera stands, and the light."""
