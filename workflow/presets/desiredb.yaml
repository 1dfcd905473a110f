# Scores the desire model on DesireDB. With the target `compare_desires`, it scores the papers' systems too.
input: [corpus:desiredb]
mode: evaluate
