FROM python:3.11-slim
RUN useradd --create-home --uid 1000 user
COPY *.whl /tmp/
RUN pip install --no-cache-dir "$(ls /tmp/*.whl)[demo]"
USER user
WORKDIR /home/user
COPY app.py .
ENV GRADIO_SERVER_NAME=0.0.0.0
CMD ["python", "app.py"]
