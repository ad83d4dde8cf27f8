name: local
model_id: local-model
http_max_retries: 0
provider: openai
base_url: "{{MODEL_URL}}/v1"
api_key: "{{MODEL_KEY}}"
