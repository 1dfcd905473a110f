# The tasks and their labels, as in StoryCommonsense (Rashkin et al., 2018).
maslow: [spiritual growth, esteem, love, stability, physiological]
reiss:
  [curiosity, serenity, idealism, independence, competition, honor, approval, power, status, romance,
   belonging, family, contact, health, savings, order, safety, food, rest]
plutchik: [joy, trust, fear, surprise, sadness, disgust, anger, anticipation]
