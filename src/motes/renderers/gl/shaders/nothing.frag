// Transform feedback draws nothing, but WebGL links no program without a fragment shader.

void main() {}
