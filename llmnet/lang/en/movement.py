"""The words before a place's name that show whether anyone is there. A fitted model decides what each is worth."""

ARRIVING = (
    "arrived arrive arriving arrival reached reaching entered entering landed landing alighted gained got".split()
)
GOING = """
    went came returned returning return drove rode walked hurried hastened proceeded repaired ran took brought carried
    travelled traveled sailed journey passed back way
    """.split()
TOWARDS = "to into towards toward for home".split()
STAYING = "at in".split()
LOCATING = "at in to into from towards near reached left entered".split()
LEAVING = "left leave leaving quitted quit quitting departure from".split()
UNREAL = """
    would should could might will shall must if go going come visit intended intention resolved wished determined
    proposed expected thought think remembered told said heard letter wrote not never
    """.split()
"""Words of a plan, a thought or a report."""
EARLIER = "had ago formerly once used".split()
HERE = "here this".split()
TRAVEL = """
    journey voyage train coach carriage chaise boat ship steamer station miles road arrived travelled traveled sailed
    departed departure
    """.split()
