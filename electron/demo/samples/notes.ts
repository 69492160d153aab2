import { basename } from 'node:path/posix'
import type { Sample } from './sample.ts'

function text(path: string, ...lines: string[]): Sample {
  return { path, make: () => `${basename(path, '.txt')}\n\n${lines.join('\n')}\n` }
}

function table(path: string, ...rows: string[]): Sample {
  return { path, make: () => `${rows.join('\r\n')}\r\n` }
}

export const NOTES: Sample[] = [
  text(
    'Recipes/Baking/Overnight bread.txt',
    '500 g flour, 375 ml water, 10 g salt, a pinch of dried yeast.',
    'Stir, cover and leave for 14 hours. Fold into a ball and rest for one more.',
    'Bake in a hot lidded pot at 230 °C: 30 minutes covered, 15 uncovered.',
  ),
  text(
    'Recipes/Baking/Crème brûlée.txt',
    '500 ml cream, 5 yolks, 70 g sugar, vanilla.',
    'Whisk the warm cream into the rest. Bake in a water bath at 150 °C for 35 minutes.',
    'Chill, sprinkle with sugar and burn the top.',
  ),
  text(
    'Recipes/Baking/Pão de queijo.txt',
    '250 g tapioca flour, 125 ml milk, 60 ml oil, 1 egg, 120 g grated cheese, salt.',
    'Pour the boiling milk and oil on the flour. Once cool, knead in the rest.',
    'Roll into small balls and bake at 200 °C for 20 minutes.',
  ),
  text(
    'Recipes/Suppers/Red lentil soup.txt',
    '1 onion, 2 carrots, 200 g red lentils, 1 litre of stock, cumin, lemon.',
    'Soften the vegetables, add the rest and simmer for 25 minutes. Finish with the lemon.',
  ),
  text(
    'Recipes/Suppers/番茄炒蛋.txt',
    '番茄两个，鸡蛋三个，盐和糖少许。',
    '先把鸡蛋炒熟盛出，再把番茄炒软，倒回鸡蛋，调味即可。',
  ),
  table(
    'Recipes/Oven temperatures.csv',
    'Oven,Celsius,Fahrenheit',
    'Low,150,302',
    'Medium,180,356',
    'Hot,230,446',
  ),

  text(
    'Night sky/First evening with binoculars.txt',
    'Give your eyes twenty minutes in the dark, and rest your elbows on a wall.',
    'Start with the Moon, where light meets shadow. Then try the Pleiades.',
  ),
  table(
    'Night sky/Meteor showers.csv',
    'Shower,Month',
    'Quadrantids,January',
    'Perseids,August',
    'Geminids,December',
  ),

  table(
    'Garden/Sowing calendar.csv',
    'Plant,Sow,Pick',
    'Peas,March,June',
    'Tomatoes,April,August',
    'Kale,May,November',
  ),
  text(
    'Garden/Compost notes.txt',
    'Two parts dry leaves to one part peelings. Keep it damp and turn it monthly.',
  ),
]
