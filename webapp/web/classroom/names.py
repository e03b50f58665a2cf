"""Friendly names for students, so that nothing a student types is ever projected."""

ANIMALS = (
    "Otter Falcon Panda Lynx Heron Koala Gecko Bison Puffin Fox Dolphin Ibis Lemur Robin Tiger Yak "
    "Badger Crane Orca Finch Gazelle Hare Jaguar Kiwi Llama Moose Newt Owl Penguin Quail Raven Seal "
    "Toucan Wombat Zebra Alpaca Beaver Camel Dove Eagle Ferret Giraffe Hedgehog Iguana Jay Kestrel Lion Marten "
    "Narwhal Ocelot Pelican Quokka Rabbit Swan Turtle Wren Wolf Elk Lark Magpie Meerkat Osprey Puma Salmon"
)
ADJECTIVES = (
    "Amber Bold Brave Bright Calm Clever Coral Cosmic Daring Eager Gentle Golden Happy Jade Jolly Keen "
    "Kind Lively Lucky Merry Mighty Nimble Noble Polar Quick Royal Silver Sunny Swift Violet Wise Witty"
)


def friendly_name(number: int) -> str:
    """Name the student who joined in this place.

    >>> friendly_name(1), friendly_name(65), friendly_name(2113)
    ('Otter', 'Amber Otter', 'Otter 2')
    """
    animals, adjectives = ANIMALS.split(), ["", *ADJECTIVES.split()]
    lap, animal = divmod(number - 1, len(animals))
    again, adjective = divmod(lap, len(adjectives))
    return f"{adjectives[adjective]} {animals[animal]} {again + 1 if again else ''}".strip()
