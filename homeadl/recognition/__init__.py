"""From events to labels: the window, its features, the forest and the model. numpy only."""
