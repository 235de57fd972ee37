# What reviews of most things talk about. Embeddings of single words miss many of these links.
#   same:   other names for the theme. A topic that has one of them takes the whole theme.
#   kinds:  things that belong to it, but would not name it.
#   cues:   opinions that point to it when no aspect is named.
#   within: the theme whose topic takes this one, if no topic does.
overall:
  kinds: overall experience, experience, everything, thing, stuff, it, stay, visit
  cues: >-
    good, great, nice, best, love, loved, like, liked, enjoyed, amazing, awesome, excellent, perfect, happy,
    satisfied, recommend, fine, okay, bad, worst, terrible, awful, hate, disappointed, never again, fun, useless
product:
  same: item, device, purchase, unit, gadget
  within: overall
staff:
  same: crew, employees, personnel, team, workers, cabin crew, cabin staff, flight attendants, waitstaff
  kinds: >-
    waiter, waitress, attendant, steward, stewardess, host, hostess, bartender, barista, receptionist, cashier,
    manager, management, owner, agent, behaviour, behavior, attitude, manners
  cues: rude, polite, impolite, courteous, attentive, inattentive, unfriendly, unhelpful, welcoming, arrogant
  within: service
service:
  same: customer service, customer support, customer care, support, hospitality
  kinds: served, serve, helpline
  within: staff
waiting:
  same: wait, wait time, waiting time, queue, delay, punctuality
  cues: delayed, took forever, on time, punctual
  within: service
price:
  same: cost, value, value for money, pricing, priced, money
  kinds: bill, fee, fare, deal, discount, bargain, price tag, charges
  cues: >-
    expensive, overpriced, over priced, pricey, pricy, costly, affordable, inexpensive, cheap, bargain, rip off,
    ripoff, worth every penny, worth the money, worth the price, waste of money
food:
  same: meal, dish, cuisine, catering
  kinds: >-
    menu, breakfast, lunch, dinner, brunch, buffet, snack, starter, appetizer, dessert, pizza, burger, steak,
    chicken, beef, lamb, pork, fish, seafood, rice, pasta, noodles, soup, salad, sandwich, bread, cake, sauce,
    curry, sushi, fries, prawn, shrimp, wings, cheese
taste:
  same: flavour, flavor
  cues: delicious, tasty, yummy, tasteless, bland, salty, stale, undercooked, overcooked
  within: food
portions:
  same: portion size, serving size, quantity
  within: food
drinks:
  same: beverage
  kinds: wine, wine list, beer, cocktail, coffee, tea, juice, champagne
atmosphere:
  same: ambience, ambiance, environment, vibe, surroundings
  kinds: decor, decoration, decorated, interior, interior design
  cues: cosy, cozy, romantic, crowded
place:
  same: restaurant, hotel, venue, cafe, establishment, eatery
location:
  same: neighbourhood, neighborhood, located
  kinds: view
cleanliness:
  same: hygiene, housekeeping, cleaning
  cues: dirty, filthy, spotless, unhygienic
bathroom:
  same: toilet, restroom, washroom, lavatory
  kinds: shower, towel
temperature:
  same: air conditioning, aircon, heating
seats:
  same: seating
  kinds: legroom, leg room, leg space, seat pitch, recline, armrest, chair
luggage:
  same: baggage, bag
  kinds: suitcase
entertainment:
  same: ife, in flight entertainment
  kinds: movie, film
check-in:
  same: checking in, check, reception, front desk
delivery:
  same: shipping, shipment, postage
  kinds: shipped, delivered
packaging:
  same: package, packing, packaged
  kinds: box
  within: delivery
refunds:
  same: return policy, compensation, warranty
  within: service
set-up:
  same: installation, install, setting up, assembly, assemble
  kinds: instructions, manual
  within: ease of use
ease of use:
  same: usability
  kinds: use, using
  cues: user friendly, intuitive, easy to use, hard to use, confusing
performance:
  same: functionality
  kinds: works, worked, working
quality:
  same: reliability
build quality:
  same: durability, construction, build, workmanship, material
  cues: flimsy, sturdy, durable, well made, poorly made, cheaply made
design:
  same: looks, appearance, style
  kinds: colour, color
  cues: stylish, ugly, sleek
size:
  same: fit, sizing, dimensions
  cues: too small, too big, too large, too tight, bulky
sound:
  same: audio
  kinds: speaker, volume, bass
screen:
  same: display, touchscreen
  kinds: resolution, brightness
battery:
  same: charging
  kinds: charger
connection:
  same: wifi, connectivity, internet
  kinds: bluetooth, signal
app:
  same: software, application, firmware
  kinds: interface
