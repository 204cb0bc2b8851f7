"""The pages: each module holds one page's addresses, and has templates of the same name."""

from homeadl.web.pages import correct, day, export, history, medication, model, schedule, sensors

PAGES = [
    page.pages for page in (day, correct, history, export, medication, schedule, sensors, model)
]
