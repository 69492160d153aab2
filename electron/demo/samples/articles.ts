export type Article = readonly [title: string, text: string]
export type Section = 'sky' | 'home'

/** The pages of the demo's web site. */
export const ARTICLES: Record<Section, readonly Article[]> = {
  sky: [
    [
      'Choosing a first telescope',
      'A wide mirror gathers more light than a long tube, so faint stars and galaxies show better. Put the telescope on a steady mount, and wait for a dark, clear night.',
    ],
    [
      'The Moon through binoculars',
      'Look along the line between light and shadow, where craters stand out. A half Moon shows more than a full one, which also washes the stars out of the night sky.',
    ],
    [
      'Finding the planets',
      'Planets shine steadily while stars twinkle. Even a small telescope shows the rings of Saturn and four moons of Jupiter, which change places from night to night.',
    ],
    [
      'Watching a meteor shower',
      'Lie back under a dark sky after midnight, on a night with no Moon. You need no telescope: meteors cross whole constellations, and binoculars show too few stars at once.',
    ],
    [
      'Winter constellations',
      'Orion is the easiest constellation in the winter sky. Below the three stars of its belt lies a nebula, which binoculars show as a faint glow on a clear night.',
    ],
    [
      'The Andromeda galaxy',
      'On a dark autumn night this galaxy is a faint smudge among the stars. Binoculars show its bright core, and a telescope adds two small galaxies beside it.',
    ],
    [
      'Star clusters for beginners',
      'The Pleiades fill the view in binoculars with blue stars. A globular cluster needs a telescope and a dark sky before its faint glow breaks up into single stars.',
    ],
    [
      'An eclipse of the Moon',
      'As the Moon enters the shadow of the Earth it turns red, and faint stars return to the night sky. An eclipse of the Moon is safe to watch with binoculars or a telescope.',
    ],
    [
      'Reading a star chart',
      'Hold the chart overhead and turn it until it matches the sky. Start from a bright constellation, and hop from star to star until the galaxy or nebula is in your telescope.',
    ],
    [
      'Waiting for a comet',
      'A comet moves against the stars from night to night, with its tail away from the Sun. Sweep the dark sky with binoculars first, then turn the telescope on its faint head.',
    ],
    [
      'The Milky Way in summer',
      'Far from town, our own galaxy arches across the night sky. Binoculars turn its glow into countless stars, with a cluster or a nebula in almost every constellation.',
    ],
    [
      'Mars at its closest',
      'Every two years the red planet outshines every star in the night sky. When the air is steady, a telescope shows dark markings and a white cap at the pole of the planet.',
    ],
  ],
  home: [
    [
      'Starting a sourdough',
      'Stir flour and water in a jar, and feed it every day for a week. When it doubles in a few hours, mix it into dough and bake the bread in a hot oven.',
    ],
    [
      'Sowing tomatoes',
      'Sow the seeds in warm compost in April, and water them from below. Move the plants into the garden after the last frost, in rich soil against a sunny wall.',
    ],
    [
      'A pot of winter soup',
      'Soften onions and carrots in butter, then add lentils, water and salt. Simmer the soup for half an hour, and serve it with bread warmed in the oven.',
    ],
    [
      'Mending a puncture',
      'Take the wheel off the bicycle and lever the tyre from the rim. Hold the tube under water to find the hole, then dry it, glue on a patch and pump it up.',
    ],
    [
      'Making compost',
      'Mix dry leaves with kitchen peelings, and water the heap when it is dry. After a year, dig the compost into the garden soil before you sow seeds.',
    ],
    [
      'Shortcrust pastry',
      'Rub cold butter into flour and salt, and bind the dough with a little water. Rest it for an hour, roll it thin and bake it in a hot oven until golden.',
    ],
    [
      'Pruning apple trees',
      'Cut out dead and crossing branches in winter, when the garden is bare. Spread compost on the soil around each tree, and water young plants in their first summer.',
    ],
    [
      'Oiling a bicycle chain',
      'Wipe the chain with a rag while you turn the wheel, and put one drop of oil on each link. Check the brakes and each tyre before you ride the bicycle again.',
    ],
    [
      'Plum jam',
      'Simmer the plums with a little water, add the same weight of sugar and boil hard. Pour the jam into jars warmed in the oven, and eat it on bread and butter.',
    ],
    [
      'Herbs on a windowsill',
      'Sow basil and parsley seeds in small pots of compost. Water the plants when the soil is dry, and pick the top leaves often for soup and salad.',
    ],
  ],
}
