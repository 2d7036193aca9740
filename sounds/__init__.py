"""Speech sounds: segmenting transcriptions, and the classes that sounds fall into."""
