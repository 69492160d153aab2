import { section, type Text } from './text.ts'

const MADE_UP = section(
  'About this paper',
  'This is a sample from the Shelfmate demo. The study and its figures are made up.',
)

export const BEES: Text = {
  title: 'Which Garden Flowers Do Bumblebees Visit First?',
  author: 'Demo Garden Survey',
  year: 2024,
  sections: [
    section(
      'Abstract',
      'We watched twelve small gardens from sunrise on forty mornings, and noted the first flower that each bumblebee visited. Comfrey and foxglove drew most of the early visits, while lavender was left until the sun had reached it. A garden that offers both kinds feeds bees for about three hours longer each day.',
    ),
    section(
      '1. Introduction',
      'Lists of plants for bees say what to grow, but seldom at what hour it is of use. A bumblebee can warm her flight muscles by shivering, and so leaves the nest long before a honeybee does. That warmth costs sugar, which she must find within minutes.',
      'We asked whether the first visits of the day go to the flowers that are commonest, or to those that hold most nectar after a cool night.',
    ),
    section(
      '2. Method',
      'Each garden was divided into squares of one metre, and the open flowers in every square were counted on the evening before a watch. An observer then sat still from sunrise until ten, with a notebook and a thermometer.',
      'A visit counted when a bee landed and put out her tongue. Mornings of rain or strong wind were left out, as was one on which a cat slept in the comfrey.',
    ),
    section(
      '3. Results',
      'Of 1,140 first visits, 41 in a hundred went to comfrey and 23 to foxglove, although these two made up only a tenth of the open flowers. Lavender had almost no visitors below fourteen degrees, and more than any other plant above eighteen.',
      'Double roses were visited twice in the whole summer. Clover in an unmown lawn did as well as any border of the same size.',
    ),
    section(
      '4. Discussion',
      'Deep, hanging flowers shelter their nectar from dew, and that may be why they are chosen at dawn. We did not measure the nectar, so this remains a guess.',
      'The advice is simple all the same: plant something deep for the morning and something fragrant for the afternoon, and mow less often.',
    ),
    MADE_UP,
  ],
}

export const SOURDOUGH: Text = {
  title: 'Temperature and Rising Time in a Home Sourdough',
  author: 'Demo Kitchen Laboratory',
  year: 2023,
  sections: [
    section(
      'Abstract',
      'Recipes give rising times in hours, but kitchens differ. We timed sixty doughs between 16 and 28 degrees. The time needed to double fell by half for every eight degrees, and the slowest loaves tasted best.',
    ),
    section(
      '1. Method',
      'Every dough had 500 g of flour, 375 ml of water, 10 g of salt and 100 g of the same starter. A walnut of each was pressed into a straight jar, and its height was marked every half hour.',
      'The jars stood in a cellar, a pantry, a kitchen and an airing cupboard. The loaves were baked in a lidded pot, and tasted on the next day by people who did not know where they had risen.',
    ),
    section(
      '2. Results',
      'Doubling took fourteen hours in the cellar, seven in the kitchen and five in the cupboard. Warm doughs went from ready to collapsed within an hour, while cool ones could be forgotten for three.',
      'Tasters put a cellar loaf first in eleven of fifteen rounds. They spoke of a darker crust and a gentle sourness.',
    ),
    section(
      '3. Conclusion',
      'Watch the jar and not the clock. Where fermentation must fit around a working day, a cool room is kinder than a warm one.',
    ),
    MADE_UP,
  ],
}

export const DARK_SKIES: Text = {
  title: 'Counting Stars to Map the Glow of a Mountain Town',
  author: 'Demo Star Watchers',
  year: 2025,
  sections: [
    section(
      'Abstract',
      'On three moonless nights we counted the stars inside the four corners of Orion from thirty places in one valley. The count rose from six in the market square to thirty-one on the pass. Shielding the lamps of one car park gave four stars back to the streets around it.',
    ),
    section(
      '1. Method',
      'Observers waited twenty minutes for their eyes to adapt, and used no telescope or binoculars. Each place was visited by two of them, who did not compare their counts until morning.',
      'Between the second night and the third, the town fitted hoods to eighteen lamps, so that they shone only downward.',
    ),
    section(
      '2. Results',
      'Height mattered less than a clear line to the nearest lamp. A walled orchard near the centre was darker than an open field a kilometre away.',
      'The Milky Way could be seen wherever the count was above twenty. Fresh snow, which throws light back at the sky, lowered every count by about a third.',
    ),
    section(
      '3. Conclusion',
      'Light pollution is the rare kind that ends the moment its source is covered. A map that anyone can make in an evening shows where to begin.',
    ),
    MADE_UP,
  ],
}
