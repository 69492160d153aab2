import { basename, extname } from 'node:path/posix'
import { landscape, type Light } from './landscape.ts'
import { poster } from './poster.ts'
import { tune } from './tune.ts'

/** Makes the file at a path. */
type Maker = (path: string) => string | Buffer | Promise<Buffer>

const titleOf = (path: string): string => basename(path, extname(path))
const picture =
  (light: Light): Maker =>
  (path) =>
    landscape(path, light)
const melody =
  (beatsPerMinute: number): Maker =>
  (path) =>
    tune(path, beatsPerMinute)
const print: Maker = (path) => poster(titleOf(path))
const text =
  (...lines: string[]): Maker =>
  (path) =>
    `${titleOf(path)}\n\n${lines.join('\n')}\n`
const table =
  (...rows: string[]): Maker =>
  () =>
    `${rows.join('\r\n')}\r\n`

/** Every sample file. The first part of a path is the folder that a peer shares. */
export const LIBRARY = {
  'Landscapes/Mountains/Dolomites at dawn.png': picture('dawn'),
  'Landscapes/Mountains/Pyrénées in June.png': picture('day'),
  'Landscapes/Mountains/Zermatt by moonlight.png': picture('night'),
  'Landscapes/Mountains/黄山日出.png': picture('dawn'),
  'Landscapes/Mountains/富士山の夕暮れ.png': picture('dusk'),
  'Landscapes/Hills/Tuscan evening.png': picture('dusk'),
  'Landscapes/Hills/São Miguel at noon.png': picture('day'),
  'Landscapes/Hills/Highland morning.png': picture('dawn'),

  'Tunes/Slow/Evening lullaby.wav': melody(66),
  'Tunes/Slow/Rêverie.wav': melody(72),
  'Tunes/Slow/Rain on the window.wav': melody(80),
  'Tunes/Slow/春の小道.wav': melody(76),
  'Tunes/Dances/Harvest reel.wav': melody(150),
  'Tunes/Dances/Canción del puerto.wav': melody(126),
  'Tunes/Dances/Mountain polka.wav': melody(140),

  'Recipes/Baking/Overnight bread.txt': text(
    '500 g flour, 375 ml water, 10 g salt, a pinch of dried yeast.',
    'Stir, cover and leave for 14 hours. Fold into a ball and rest for one more.',
    'Bake in a hot lidded pot at 230 °C: 30 minutes covered, 15 uncovered.',
  ),
  'Recipes/Baking/Crème brûlée.txt': text(
    '500 ml cream, 5 yolks, 70 g sugar, vanilla.',
    'Whisk the warm cream into the rest. Bake in a water bath at 150 °C for 35 minutes.',
    'Chill, sprinkle with sugar and burn the top.',
  ),
  'Recipes/Baking/Pão de queijo.txt': text(
    '250 g tapioca flour, 125 ml milk, 60 ml oil, 1 egg, 120 g grated cheese, salt.',
    'Pour the boiling milk and oil on the flour. Once cool, knead in the rest.',
    'Roll into small balls and bake at 200 °C for 20 minutes.',
  ),
  'Recipes/Suppers/Red lentil soup.txt': text(
    '1 onion, 2 carrots, 200 g red lentils, 1 litre of stock, cumin, lemon.',
    'Soften the vegetables, add the rest and simmer for 25 minutes. Finish with the lemon.',
  ),
  'Recipes/Suppers/番茄炒蛋.txt': text(
    '番茄两个，鸡蛋三个，盐和糖少许。',
    '先把鸡蛋炒熟盛出，再把番茄炒软，倒回鸡蛋，调味即可。',
  ),
  'Recipes/Oven temperatures.csv': table(
    'Oven,Celsius,Fahrenheit',
    'Low,150,302',
    'Medium,180,356',
    'Hot,230,446',
  ),

  'Posters/Film night.svg': print,
  'Posters/Café concert.svg': print,
  'Posters/Mountain photo show.svg': print,
  'Posters/Spring book swap.svg': print,
  'Posters/夏祭り.svg': print,

  'Night sky/First evening with binoculars.txt': text(
    'Give your eyes twenty minutes in the dark, and rest your elbows on a wall.',
    'Start with the Moon, where light meets shadow. Then try the Pleiades.',
  ),
  'Night sky/Meteor showers.csv': table(
    'Shower,Month',
    'Quadrantids,January',
    'Perseids,August',
    'Geminids,December',
  ),
  'Night sky/Full moon over the ridge.png': picture('night'),

  'Garden/Sowing calendar.csv': table(
    'Plant,Sow,Pick',
    'Peas,March,June',
    'Tomatoes,April,August',
    'Kale,May,November',
  ),
  'Garden/Compost notes.txt': text(
    'Two parts dry leaves to one part peelings. Keep it damp and turn it monthly.',
  ),
  'Garden/View from the gate.png': picture('day'),
} satisfies Record<string, Maker>

export type SamplePath = keyof typeof LIBRARY
