from chrys.workflows import WorkflowBuilder
import os

wf = WorkflowBuilder("Cider")
pick = wf.python("pick", lambda value: os.environ["CROP"])
press = wf.python("press", lambda value: os.environ["PRESS"] + " " + value.text)
wf.chain(pick, press)
wf.start(pick)
wf.output(press)
workflow = wf.build()
