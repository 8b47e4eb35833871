"""The Gradio app: the Ask page and the Evaluation tab."""
